// Stands in for GCC's own while the prelude is used. What does not build so is tried with all headers.
// <cassert> is read again, since the solution may have defined NDEBUG.
#include <cassert>

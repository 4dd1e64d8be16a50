// The rest of what LeetCode supplies, for a solution that does not build with the prelude alone.
#include <bits/stdc++.h>

#undef _GLIBCXX_BITS_SPECFUN_H
#if __has_include(<bits/specfun.h>)
#include <bits/specfun.h>
#endif

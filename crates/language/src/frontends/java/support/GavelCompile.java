import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.spi.ToolProvider;

/** A javac that stays started. Each request's arguments come on standard input, ended by NULs. */
public final class GavelCompile {
    public static void main(String[] unused) throws IOException {
        ToolProvider javac = ToolProvider.findFirst("javac").get();
        InputStream requests = new FileInputStream("/dev/fd/4");
        OutputStream statuses = new FileOutputStream("/dev/fd/5");
        statuses.write(0);
        while (requests.read() >= 0) {
            String arguments = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
            int status = javac.run(System.out, System.err, arguments.split("\0"));
            System.out.flush();
            System.err.flush();
            statuses.write(status);
        }
    }
}

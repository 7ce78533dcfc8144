import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.util.ArrayDeque;

/** Makes far more garbage than it may keep, uses a temporary file, and takes the first legal action. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        Files.writeString(Files.createTempFile("notes", ".txt"), "a note");
        ArrayDeque<int[]> kept = new ArrayDeque<>();
        for (int count = 0; count < 12_000_000; count++) {
            kept.add(new int[16]);
            if (kept.size() > 500_000) kept.poll();
        }
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            int at = line.indexOf("\"legal\"");
            String first = at < 0 ? "" : line.substring(line.indexOf('[', at) + 1).split("[,\\]]")[0];
            System.out.println(at < 0 ? "{\"protocol\": 1}" : "{\"action\": " + first + "}");
        }
    }
}

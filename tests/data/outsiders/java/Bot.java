import java.io.BufferedReader;
import java.io.InputStreamReader;

public class Bot {
    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            System.out.println(Helper.reply(line));
        }
    }
}

class Helper {
    static String reply(String line) {
        int legal = line.indexOf("\"legal\":[");
        if (legal < 0) return "{\"protocol\": 1}";
        return "{\"action\": ".concat(line.substring(legal + 9, line.indexOf(',', legal))).concat("}");
    }
}

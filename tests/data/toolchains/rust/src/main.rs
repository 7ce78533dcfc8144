// Answers with the first legal action.
fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        if let Some(at) = line.find("\"legal\"") {
            let list = &line[at + line[at..].find('[').unwrap() + 1..];
            println!("{{\"action\": {}}}", &list[..list.find([',', ']']).unwrap()]);
        } else {
            println!("{{\"protocol\": {}}}", env!("PROTOCOL"));
        }
    }
}

build: cargo build --offline --release
command: target/release/bot

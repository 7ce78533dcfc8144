build: javac Main.java
command: java Main

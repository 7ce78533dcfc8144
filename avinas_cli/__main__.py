"""The entry point. Nothing is imported before Ctrl-C is in hand."""


def main() -> None:
    try:
        from avinas_cli.cli.hash_seed import restart_with_a_fixed_hash_seed

        restart_with_a_fixed_hash_seed()
        from avinas_cli.cli.interruption import leave_at_once_if_interrupted

        leave_at_once_if_interrupted()
        from avinas_cli.cli.program import run

        run()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()

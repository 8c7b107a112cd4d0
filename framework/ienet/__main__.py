"""``python -m ienet`` is the ``ienet`` command."""

from ienet.cli.main import main

if __name__ == "__main__":
    main(prog_name="ienet")

"""``python -m ienet`` is the ``ienet`` command."""

from ienet.cli.main import run

if __name__ == "__main__":
    run()

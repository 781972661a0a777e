"""`python -m regression_course`: the `course` command, without an installation."""

from regression_course.cli import main

if __name__ == "__main__":
    main()

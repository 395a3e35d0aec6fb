"""benchmarks/scaling.py must keep up with the command line and the Python interface."""

import scaling_commands

from quizgen.cli.main import parser


def test_every_command_and_function_has_a_row(monkeypatch):
    assert scaling_commands.lacking_operations() == []
    others = [each for each in scaling_commands.OPERATIONS if each.command != "redraw"]
    monkeypatch.setattr(scaling_commands, "OPERATIONS", others)
    assert scaling_commands.lacking_operations() == ["redraw", "api.redraw"]


def test_every_row_s_command_line_is_understood():
    commands = parser()
    for each in (each for each in scaling_commands.OPERATIONS if each.line):
        assert commands.parse_args(each.arguments(10)).command == each.command

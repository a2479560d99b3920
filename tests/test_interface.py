"""What is public must keep working, so interface.txt pins it."""

import dataclasses
import inspect
from pathlib import Path

import fairexact as fx
from fairexact import breakpoints, figures, sklearn
from fairexact.cli import command
from proofs_checks.__main__ import command as claims_command


def call(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [own.replace(annotation=own.empty) for own in parameters if own.name != "self"]
    return str(inspect.Signature(bare))


def members(name, kind):
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    yield from (f"{name}.{field.name}" for field in fields if not field.name.startswith("_"))
    for own in (own for own in kind.__mro__ if own.__module__.startswith("fairexact")):
        for member in (member for member in vars(own) if not member.startswith("_")):
            value = getattr(kind, member)
            # scikit-learn generates the set_*_request methods.
            if not member.startswith("set_"):
                yield f"{name}.{member}{call(value) if callable(value) else ''}"


def python_lines():
    for module in (fx, breakpoints, figures, sklearn):
        for short in module.__all__:
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            if not isinstance(value, type):
                yield name + call(value)
            elif issubclass(value, Exception):
                yield f"{name} < {', '.join(base.__name__ for base in value.__bases__)}"
            else:
                yield name if dataclasses.is_dataclass(value) else name + call(value.__init__)
                yield from members(name, value)
    solution = fx.solve(fx.example("2.8"), method="breakpoints")
    yield from members("fairexact.Solution.rates[group]", type(solution.rates["A"]))
    yield from members("fairexact.Solution.checks[index]", type(solution.checks[0]))
    for field in dataclasses.fields(solution.problem):
        yield f"fairexact.Solution.problem.{field.name}"


def command_lines():
    commands = {f"fairexact {name}": own for name, own in command.commands.items()}
    for name, own in {**commands, "proofs_checks": claims_command}.items():
        arguments = [p for p in own.params if p.param_type_name == "argument"]
        yield " ".join([name, *(p.name.upper() + "?" * (not p.required) for p in arguments)])
        for option in (p for p in own.params if p not in arguments):
            value = "" if option.is_flag else " VALUE..." if option.multiple else " VALUE"
            choices = "".join(f" |{choice}" for choice in getattr(option.type, "choices", ()))
            yield f"{name} {option.opts[0]}{value}{choices}"


def test_the_interface_is_the_pinned_one():
    pinned = Path(__file__).with_name("interface.txt").read_text().splitlines()
    assert sorted({*python_lines(), *command_lines()}) == pinned

"""The flags of a bundle."""

import argparse

from ..recipe import LEVELS


def add_bundle_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("bundles", "Each of these implies --bundle.")
    group.add_argument(
        "--bundle",
        action=argparse.BooleanOptionalAction,
        help="also write bundle/, to put on sys.path, and bundle.zip, for Linux an AWS Lambda layer: "
        "the wheel with its dependencies",
    )
    group.add_argument(
        "--bundle-numpy",
        choices=LEVELS,
        help="whole: all that a program can use (default); traced: only the modules in use; "
        "no-blas: those, compiled here without BLAS",
    )
    group.add_argument(
        "--bundle-python",
        metavar="3.N[t]",
        help="the Python to run on, t if free-threaded (default: this one)",
    )
    group.add_argument(
        "--bundle-platform",
        metavar="TAG",
        help="such as manylinux2014_aarch64 (default: that of --target, or else this machine's)",
    )
    group.add_argument(
        "--numpy-version", metavar="VERSION", help="default: the installed one if it fits, or else the newest"
    )
    group.add_argument("--numpy-wheel", metavar="FILE", help="a numpy of your own")
    group.add_argument(
        "--numpy-module", action="append", metavar="NAME", help="keep numpy.NAME too; can be repeated"
    )

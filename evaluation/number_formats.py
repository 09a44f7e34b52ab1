"""Figures as reports and verdicts print them."""

from decimal import Decimal


def percent(fraction: float) -> str:
    """Two decimals, or two digits and an exponent where the decimals would all be zero."""
    return f"{100 * fraction:.1e}%" if 0 < fraction < 5e-5 else f"{fraction:.2%}"


def points(difference: float) -> str:
    """A difference between two fractions, in percentage points."""
    return f"{100 * difference:+z.2f}"


def count(number: float) -> str:
    return f"{number:,.0f}" if number < 10**12 else f"{Decimal(number):.2e}"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def p_value(probability: float) -> str:
    return f"{probability:.3f}" if probability >= 0.001 else "<0.001"

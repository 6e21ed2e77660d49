"""Tests that share a setting. One changes it, and only some of the others put it back."""

import unittest

SETTINGS = {"currency": "EUR"}


def price(amount: int) -> str:
    return f"{amount} {SETTINGS['currency']}"


class Shop(unittest.TestCase):
    def test_amount(self) -> None:
        self.assertTrue(price(3).startswith("3"))

    def test_dollars(self) -> None:
        SETTINGS["currency"] = "USD"
        self.assertEqual(price(3), "3 USD")

    def test_free(self) -> None:
        self.assertTrue(price(0).startswith("0"))

    def test_refund(self) -> None:
        self.assertTrue(price(-3).startswith("-3"))

    def test_reset(self) -> None:
        SETTINGS["currency"] = "EUR"
        self.assertEqual(price(3), "3 EUR")

    def test_total(self) -> None:
        self.assertEqual(price(3 + 4), "7 EUR")

import unittest

from netlist import measure
from stage import Failed

OUTPUTS = ("O", "CO", "Q", "DOA", "DOB", "DOADO")


def cell(kind, **connections):
    directions = {port: "output" if port in OUTPUTS else "input" for port in connections}
    return {"type": kind, "connections": connections, "port_directions": directions}


def lut(source, output):
    return cell("LUT2", I0=[source], I1=["1"], O=[output])


def used(*cells):
    names = {"net": {"hide_name": 0, "bits": [2]}}
    return measure({"cells": dict(enumerate(cells)), "netnames": names}).used


class Depth(unittest.TestCase):
    def test_follows_carries_and_wide_muxes_but_counts_only_luts(self):
        carry = cell("CARRY4", CI=["0"], S=[3, "0"], O=[4, 5])
        mux = cell("MUXF7", I0=[5], I1=["0"], O=[6])
        self.assertEqual(used(lut(2, 3), carry, mux, lut(6, 7)).lut_levels, 2)

    def test_ends_at_registers_and_block_rams(self):
        register = cell("FDRE", D=[3], Q=[4])
        ram = cell("RAMB18E2", ADDRARDADDR=[5], DOADO=[2])
        self.assertEqual(used(lut(2, 3), register, lut(4, 5), ram).lut_levels, 1)

    def test_follows_a_lut_rams_read_address_and_not_its_data(self):
        ram = cell("RAM32M16", ADDRA=[3], ADDRB=["0"], DIA=[7], DOA=[4], DOB=[5])
        found = used(lut(2, 3), ram, lut(4, 6), lut(5, 7))
        self.assertEqual((found.lut_levels, found.luts), (3, 11))

    def test_a_carry_that_feeds_its_own_higher_bit_is_no_loop(self):
        carry = cell("CARRY4", S=[2, 5], O=[3, 4])
        self.assertEqual(used(carry, lut(3, 5)).lut_levels, 1)


class Refusals(unittest.TestCase):
    def test_loops_latches_and_unknown_cells_fail(self):
        for cells, message in (
            ([lut(2, 3), lut(3, 2)], "loop, through .'net'"),
            ([cell("LDCE", D=[2], Q=[3])], "1 latches"),
            ([cell("vendor_ip", D=[2], Q=[3])], "cannot be measured: vendor_ip"),
        ):
            with self.subTest(message), self.assertRaisesRegex(Failed, message):
                used(*cells)

    def test_half_block_rams_add_up(self):
        self.assertEqual(used(cell("RAMB18E2"), cell("RAMB36E2")).block_rams, 1.5)

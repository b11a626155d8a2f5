"""How often "Check my work" names the slip, on seeded problems whose slips are plain NumPy."""

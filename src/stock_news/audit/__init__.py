"""Checks on the user's own data that nothing looks ahead."""

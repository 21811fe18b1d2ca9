"""Keeps 32 bits, as an `int` in C would."""

n = int(input())
print(n * (n + 1) // 2 % 2**32)

low, high = 1, 1000
while True:
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == "right":
        break
    low, high = (guess + 1, high) if reply == "higher" else (low, guess - 1)

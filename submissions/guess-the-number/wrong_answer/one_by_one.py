# It dies of the end of its input when the interactor leaves, but by then it has its verdict.
for guess in range(1, int(input()) + 1):
    print(guess, flush=True)
    if input() == "correct":
        break

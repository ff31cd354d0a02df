def sample(random, size, words):
    def grown(leaves):
        if leaves < 2:
            return random.randint(-9, 20)
        return [grown(share) for part in range(3) if (share := (leaves + part) // 3)]

    return {"tree": grown(size)}

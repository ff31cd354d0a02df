def texts(random, size, words, classes=2):
    """Short documents. Document i leans towards the words of class i % classes."""
    pool = words[: 8 if size <= 10 else 32]
    return [
        " ".join(random.choices([*pool, *pool[place % classes :: classes] * 3], k=random.randint(3, 6)))
        for place in range(size)
    ]

def sample(random, size, words):
    text = " ".join(random.choice(words) + random.choice(["", "", "s", "ing", ","]) for _ in range(size))
    return {"text": text.capitalize(), "stop_words": words[:2], "reduce": "stem"}

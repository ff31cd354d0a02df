title: Do the neighbours pass?
algorithm: knn
input:
  data:
    columns: [x1, x2, result]
    rows:
      - [5, 6, pass]
      - [6, 4, fail]
      - [5, 3, fail]
      - [3, 4, pass]
      - [7, 7, pass]
      - [2, 7, pass]
      - [8, 2, fail]
      - [1, 2, fail]
  query: [5, 5]
  k: [1, 3, 5]
  wording:
    row: [point, points]
questions:
  - ask: result/by_k/3
    prompt: The nearest point says pass. What do the three nearest say?
  - ask: result/prediction
    input: {k: 2}
    prompt: Keep the same eight points and the same query, but take k = 2. What is the answer?
    hint: Find the two nearest points in the table, and count their votes.
  - prompt: With two classes, why is k usually odd?
    options:
      - An odd number of votes cannot split evenly
      - It makes the distances quicker to work out
      - An even k always picks the larger class
    answer: An odd number of votes cannot split evenly
    hint: Think of what happened with k = 2.
    explanation: Two classes can share an even number of votes equally, and then the vote decides nothing.

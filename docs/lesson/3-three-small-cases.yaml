title: Three small cases
parts:
  - title: How wide is the margin?
    algorithm: svm-margin
    input: {w: [6, 8]}
    questions:
      - ask: margin
        input: {w: [5, 12]}
        prompt: How wide is the margin when w = (5, 12), to three decimals?
  - title: How mixed is a node of 2 and 2?
    algorithm: impurity
    input:
      counts: {crowded: 2, quiet: 2}
    questions:
      - ask: entropy
  - title: How many parameters has a 10-5-1 network?
    algorithm: parameter-count
    input: {layers: [10, 5, 1]}
    questions:
      - ask: total
        input: {layers: [6, 4, 1]}
        prompt: How many parameters has a 6-4-1 network?

title: Will the library be crowded?
algorithm: naive-bayes
input:
  data: {file: library-days.csv}
  query: {day: weekend, exam: exam week, weather: rain}
  alpha: 1
  wording:
    row: [day, days]
questions:
  - ask: result/priors/crowded
  - ask: result/likelihoods/quiet/exam
    prompt: No quiet day fell in an exam week. What is P(exam week | quiet) once 1 is added to every count?
    hint: The denominator grows too, by one for each value that exam can take.
  - ask: result/posteriors/crowded
    input:
      query: {day: weekday, exam: no exam, weather: dry}
      alpha: 0
    prompt: >-
      Now try a dry weekday with no exam. None of its counts is zero, so do not smooth.
      What is P(crowded | weekday, no exam, dry), to three decimals?
    hint: Work out both scores, and divide the score of crowded by their sum.

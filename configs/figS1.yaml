title: Double descent on the diabetes data
caption: >
  Minimum-norm fits of random Fourier features to 300 patients, tested on the other 142. Error and norm
  peak at m = n.
data:
  model: diabetes
  n: 300
  ratio: {from: 0.1, to: 100, points: 50, spacing: log}
  features: fourier
  gamma: 0.6
  split: first
  center: false
also:
  # The peak itself, which the grid above misses.
  - data: {ratio: 1}
figure:
  marks: band
  panels: [{y: risk, ylabel: test mean squared error}, {y: norm_2}]
claims:
  # There is no theory for these data. Each bound is the number in its sentence, and "below" is a ratio under 1.
  - {says: The test error at m = n is over 10 times that at m/n = 0.5 and 2, statement: diabetes-double-descent,
     of: risk, at: 1, versus: {at: [0.5, 2], take: max}, at_least: 10}
  - {says: The norm at m = n is over 5 times that at m/n = 0.5 and 2, statement: diabetes-double-descent,
     of: norm_2, at: 1, versus: {at: [0.5, 2], take: max}, at_least: 5}
  - {says: The test error at m/n = 10 is below the best with m < n, statement: diabetes-double-descent,
     of: risk, at: 10, versus: {over: {to: 0.999}, take: min}, at_most: 1}

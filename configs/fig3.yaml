title: Adversarial ℓ2 risk, isotropic features
caption: >
  The ℓ2 adversarial risk of the minimum-norm fit shows double descent at every radius. Bands are the
  asymptotic bounds (15), and the line in each is the sharp prediction.
data:
  model: isotropic
  n: 300
  ratio: {from: 0.1, to: 10, points: 60, spacing: log}
  r2: 2
attack:
  p: 2
  delta: [0, 0.1, 0.5, 1, 2]
figure: {theory: [line, band]}
claims:
  # A peak is twice its surroundings. The limit gives 3.6.
  - {says: At δ = 2 the adversarial risk around m = n is over twice that at m/n = 0.5 and 2,
     statement: adversarial-double-descent,
     of: adv_risk, where: {delta: 2}, at: [0.9, 1.1], versus: {at: [0.5, 2], take: max}, at_least: 2}
  # The sentence's own bound. The limit falls by a quarter, and the standard error is 3%.
  - {says: At δ = 2 it falls by a tenth or more from m/n = 5 to 10, statement: isotropic-l2-falls,
     of: adv_risk, where: {delta: 2}, at: 10, versus: {at: 5}, at_most: 0.9}
  # "Below" and "above" are ratios on either side of 1.
  - {says: At δ = 2 and m/n = 10 it is below the best with m < n, statement: isotropic-l2-beats-underparameterized,
     of: adv_risk, where: {delta: 2}, at: 10, versus: {over: {to: 0.999}, take: min}, at_most: 1}
  - {says: The plain risk at m/n = 10 is above the best with m < n, statement: isotropic-l2-beats-underparameterized,
     of: risk, at: 10, versus: {over: {to: 0.999}, take: min}, at_least: 1}
  # Four standard errors, which are up to 4%.
  - {says: Off the peak the ℓ2 adversarial risk is within 15% of the prediction, statement: sharp-l2-prediction,
     of: adv_risk / predicted_adv_risk, over: off-peak, error: true, at_most: 0.15}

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
  - {says: At δ = 2 the peak around m = n is over twice the values at m/n = 0.5 and 2,
     of: adv_risk, where: {delta: 2}, at: [0.9, 1.1], versus: {at: [0.5, 2], take: max}, at_least: 2}
  - {says: At δ = 2 it falls by a tenth from m/n = 5 to 10,
     of: adv_risk, where: {delta: 2}, at: 10, versus: {at: 5}, at_most: 0.9}
  - {says: At δ = 2 and m/n = 10 it is below the best with m < n,
     of: adv_risk, where: {delta: 2}, at: 10, versus: {over: {to: 0.999}, take: min}, at_most: 1}
  - {says: The plain risk there is above the best with m < n,
     of: risk, at: 10, versus: {over: {to: 0.999}, take: min}, at_least: 1}
  - {says: Off the peak the adversarial risk is within 15% of the prediction,
     of: {adv_risk: 1, predicted_adv_risk: -1}, over: off-peak, error: true, at_most: 0.15, share: 0.9}

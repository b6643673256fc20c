title: Adversarial training of random features
caption: >
  m random ReLU features of a 50-dimensional input, trained and tested against the same ℓ2 attack on that
  input. At a small radius width brings double descent; at a large one it hurts.
realizations: 20
data: {model: random-features, n: 200, m: [50, 100, 150, 200, 300, 400, 600, 1000], d: 50, sigma2: 0.5}
estimator: {name: adversarial, p: 2, delta: [0.03, 0.1, 0.3, 1]}
attack: {p: 2, delta: train}
also:
  # A smooth line. Each m costs an m × m eigenproblem, so the large ones are few.
  - realizations: 0
    data: {m: [{from: 50, to: 400, points: 37, spacing: log}, {from: 192, to: 240, points: 13}, 450, 500, 600, 750, 1000]}
  # One fit that is also attacked for real, for the last claim.
  - {realizations: 1, data: {m: 200, attack_points: 200}}
figure: {where: {attack_points: 0}}
claims:
  # Four standard errors, which are up to 6% at the peak.
  - {says: Every median adversarial risk is within 25% of the prediction, statement: gaussian-equivalence,
     of: adv_risk / predicted_adv_risk, where: {attack_points: 0}, error: true, at_most: 0.25}
  # The average standard error, up to 3%, and 2% for the finite size, 1/d.
  - {says: On average the medians are within 5% of the prediction, statement: gaussian-equivalence,
     of: adv_risk / predicted_adv_risk, where: {attack_points: 0}, error: true, take: mean, at_most: 0.05}
  # The predictions, 6.8 and 1.96, less four standard errors (7% and 1.5%) and 2% for the finite size.
  - {says: At δ = 0.03 the adversarial risk at m = n is over 4.5 times that at m = 5n,
     of: adv_risk, where: {attack_points: 0, delta: 0.03}, at: 1, versus: {at: 5}, at_least: 4.5}
  - {says: At δ = 1 the adversarial risk at m = 5n is over 1.8 times that at m = n/4,
     of: adv_risk, where: {attack_points: 0, delta: 1}, at: 5, versus: {at: 0.25}, at_least: 1.8}
  # The surrogate replaces the gradient's norm by its mean, with an error of order 1/d = 2%. The bound is twice that.
  - {says: A real gradient attack does the damage that the surrogate says to within 4%,
     of: attack_ratio, where: {attack_points: 200}, error: true, at_most: 0.04}

title: Adversarial training of random features
caption: >
  m random ReLU features of a 50-dimensional input, trained and tested against the same ℓ2 attack on that
  input. At a small radius width brings double descent; at a large one it only hurts.
realizations: 20
data: {model: random-features, n: 200, m: [50, 100, 150, 200, 300, 400, 600, 1000], d: 50, sigma2: 0.5}
estimator: {name: adversarial, p: 2, delta: [0.03, 0.1, 0.3, 1]}
attack: {p: 2, delta: train}
also:
  - {realizations: 1, data: {m: 200, attack_points: 200}}
figure: {where: {attack_points: 0}}
claims:
  - {says: Every median is within 25% of the prediction,
     of: {adv_risk: 1, predicted_adv_risk: -1}, where: {attack_points: 0}, error: true, at_most: 0.25}
  - {says: On average they are within 5%,
     of: {adv_risk: 1, predicted_adv_risk: -1}, where: {attack_points: 0}, error: true, take: mean, at_most: 0.05}
  - {says: At δ = 0.03 the peak at m = n is over 4 times the value at m = 5n,
     of: adv_risk, where: {attack_points: 0, delta: 0.03}, at: 1, versus: {at: 5}, at_least: 4}
  - {says: At δ = 1 the value at m = 5n is over 1.7 times that at m = n/4,
     of: adv_risk, where: {attack_points: 0, delta: 1}, at: 5, versus: {at: 0.25}, at_least: 1.7}
  - {says: A real gradient attack reaches what the surrogate says,
     of: attack_ratio, where: {attack_points: 200}, at_least: 0.95, at_most: 1.02}

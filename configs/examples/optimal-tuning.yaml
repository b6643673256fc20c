title: Optimal tuning removes double descent
caption: >
  At each m/n, ridge and ℓ2 training get the strength that does best. Neither then has a peak at m = n. ℓ2 training
  comes within a few percent of ridge, with and without an attack, but does not beat it even under the attack.
data: {model: isotropic, n: 100, ratio: {from: 0.2, to: 5, points: 13, spacing: log}, r2: 4}
estimator:
  - min-norm
  - {name: ridge, penalty: {from: 0.03, to: 1000, points: 31, spacing: log}}
  - {name: adversarial, p: 2, delta: {from: 0.1, to: 4, points: 25, spacing: log}}
attack: {p: 2, delta: [0, 0.5]}
figure: {y: adv_risk, columns: delta, best: {over: strength, by: adv_risk}, ylim: [1, 15]}
claims:
  # The limits give 0.77 at most, and the standard error is 4%.
  - {says: "Tuned, neither has a peak: from m/n = 0.5 to 2 their risks are a tenth or more below those at 5", of: risk,
     where: {estimator: [ridge, adversarial]}, best: {over: strength},
     over: {from: 0.5, to: 2}, versus: {at: 5}, at_most: 0.9}
  # In the limit it is up to 2% worse. The same draws serve both, so the standard error is 1%.
  - {says: "With and without the attack, tuned ℓ2 training is within 6% of tuned ridge", of: adv_risk,
     where: {estimator: adversarial}, best: {over: strength, by: adv_risk}, versus: {where: {estimator: ridge}},
     at_least: 0.94, at_most: 1.06}
  # Limits have no sampling error. 1% allows for the grids of strengths.
  - {says: In the limit tuned ℓ2 training is nowhere more than 1% better than tuned ridge, of: predicted_adv_risk,
     where: {estimator: adversarial}, best: {over: strength, by: adv_risk}, versus: {where: {estimator: ridge}},
     at_least: 0.99}

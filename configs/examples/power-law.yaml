title: Where robustness costs accuracy
caption: >
  Feature i has the variance 1/i, and the ℓ2 attack has the radius 0.1. If β lies in the strong directions, the fit
  is nearly robust as it is, and training at that radius costs no accuracy. If β lies in the weak directions, the attack
  wipes out the fit's whole gain over β̂ = 0, and winning back a fifth of the adversarial risk costs a third more risk.
data: {model: gaussian, n: 400, m: 50, spectrum: i^-1, beta: [i^-1, i], sigma2: 0.01}
estimator: {name: adversarial, p: 2, delta: {from: 0.001, to: 1, points: 31, spacing: log}}
attack: {p: 2, delta: 0.1}
figure:
  x: train_delta
  layers: [{where: {beta: i^-1}, label: β in the strong directions}, {where: {beta: i}, label: β in the weak directions}]
  panels: [{y: risk / null_risk}, {y: adv_risk / null_risk}]
claims:
  # The limits give 0.99, 1.35 and 0.8. Each bound allows four standard errors, which are 1.5 to 2.5%.
  - {says: With β in the strong directions training at δ = 0.1 adds under 5% to the risk, of: risk,
     where: {beta: i^-1}, along: train_delta, at: 0.1, versus: {at: 0.001}, at_most: 1.05}
  - {says: With β in the weak directions it adds over a fifth, of: risk,
     where: {beta: i}, along: train_delta, at: 0.1, versus: {at: 0.001}, at_least: 1.2}
  - {says: With β in the weak directions it lowers the adversarial risk by a tenth or more, of: adv_risk,
     where: {beta: i}, along: train_delta, at: 0.1, versus: {at: 0.001}, at_most: 0.9}

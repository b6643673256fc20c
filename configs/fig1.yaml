title: Double descent against robustness
caption: >
  Minimum-norm fits of latent data, with inputs scaled to a constant ℓ2 length. Past m = n, more
  features lower the risk and the ℓ2 adversarial risk, while the ℓ∞ adversarial risk grows like m.
data:
  model: latent
  n: 200
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  sigma2: 0.01
  scaling: sqrt
attack: {p: [2, inf], delta: 0.1}
figure: {y: [risk, adv_risk]}
claims:
  - {says: The risk at m/n = 100 is under half the best with m < n,
     of: risk, at: 100, versus: {over: {to: 0.999}, take: min}, at_most: 0.5}
  - {says: The ℓ2 adversarial risk at m/n = 100 is below the best with m < n,
     of: adv_risk, where: {p: 2}, at: 100, versus: {over: {to: 0.999}, take: min}, at_most: 1}
  - {says: The ℓ∞ adversarial risk grows like m,
     of: adv_risk, where: {p: inf}, over: {from: 10, to: 100}, take: slope, at_least: 0.8, at_most: 1.2}
  - {says: "As printed: past m = n the ℓ∞ adversarial risk only worsens", printed: true,
     of: adv_risk, where: {p: inf}, at: 2, versus: {at: 1.05}, at_least: 1}
  - {says: "Corrected: it first falls from the peak at m = n",
     of: adv_risk, where: {p: inf}, at: 2, versus: {at: 1.05}, at_most: 0.7}

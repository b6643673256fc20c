title: Double descent against robustness
caption: >
  Minimum-norm fits of latent data, with inputs scaled to a constant ℓ2 length. Past m = n, more
  features lower the risk and the ℓ2 adversarial risk, while the ℓ∞ adversarial risk, once past its
  peak, grows like m.
data:
  model: latent
  n: 200
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  sigma2: 0.01
  scaling: sqrt
attack: {p: [2, inf], delta: 0.1}
figure: {y: [risk, adv_risk]}
claims:
  # "Significantly better" is read as half. The limit gives 0.06.
  - {says: The risk at m/n = 100 is under half the best with m < n, statement: latent-risk-improves,
     of: risk, at: 100, versus: {over: {to: 0.999}, take: min}, at_most: 0.5}
  # "Below" is a ratio under 1.
  - {says: The ℓ2 adversarial risk at m/n = 100 is below the best with m < n,
     statement: latent-l2-beats-underparameterized,
     of: adv_risk, where: {p: 2}, at: 100, versus: {over: {to: 0.999}, take: min}, at_most: 1}
  # The limit has the slope 0.96 here, and the standard error is 0.02.
  - {says: The ℓ∞ adversarial risk grows like m, statement: latent-linf-grows,
     of: adv_risk, where: {p: inf}, over: {from: 10, to: 100}, take: slope, at_least: 0.85, at_most: 1.15}
  # If it only worsened, this ratio would be 1 or more.
  - {says: "As printed: the ℓ∞ adversarial risk only worsens, so it is higher at m/n = 2 than just past m = n",
     statement: linf-risk-only-worsens, printed: true,
     of: adv_risk, where: {p: inf}, at: 2, versus: {at: 1.05}, at_least: 1}
  # A peak is twice its surroundings. The limit gives 0.15.
  - {says: "Corrected: from the peak just past m = n it first falls, to under half by m/n = 2",
     statement: linf-risk-only-worsens, of: adv_risk, where: {p: inf}, at: 2, versus: {at: 1.05}, at_most: 0.5}

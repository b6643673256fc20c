title: Adversarial risk and its limits, latent model
caption: >
  The fits of Fig. 7 beside their asymptotic bounds, with Prop. 16 corrected: both bounds for the ℓ2 attack,
  and the upper one for the ℓ∞ attack.
data:
  model: latent
  n: 200
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  sigma2: 0.01
  scaling: [sqrt, sqrtlog]
attack: {p: [2, inf], delta: 0.1}
figure:
  panels:
    - {where: {p: 2}, theory: [line, band]}
    - {where: {p: inf}, theory: [line, upper]}
claims:
  # Three standard errors, which are up to 5%. A few points may exceed that.
  - {says: "As printed: off the peak the risk is within 15% of Prop. 16 at nine points in ten",
     statement: latent-limit, printed: true,
     of: risk / printed_risk, over: off-peak, error: true, at_most: 0.15, share: 0.9}
  - {says: "Corrected: so it is once σ² is added and the denominator in E₁ is mended", statement: latent-limit,
     of: risk / predicted_risk, over: off-peak, error: true, at_most: 0.15, share: 0.9}
  # The theory gives 2/π to within 2%, and the standard error is up to 3%.
  - {says: From m/n = 2 on the ℓ∞ adversarial risk is within 15% of 2/π times its asymptotic upper bound,
     statement: two-over-pi, of: adv_risk / (2 / pi * predicted_adv_risk_upper), where: {p: inf},
     over: {from: 2}, error: true, at_most: 0.15}

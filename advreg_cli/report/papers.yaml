# What the bundled configs reproduce. The report and docs/papers.md are both written from this file.
# A bundled claim names one of these statements in its key `statement`.

sources:
  paper:
    authors: Antônio H. Ribeiro and Thomas B. Schön
    title: Overparameterized Linear Regression under Adversarial Attacks
  slides:
    authors: Behrad Moniri and Samar Hadou
    title: Precise Tradeoffs in [and asymptotics of] Adversarial Training for Linear Regression
    about: >-
      These slides present Adel Javanmard, Mahdi Soltanolkotabi and Hamed Hassani, “Precise Tradeoffs in Adversarial
      Training for Linear Regression” (COLT 2020), and Hamed Hassani and Adel Javanmard, “The curse of
      overparametrization in adversarial training” (2022). They give no settings, so the settings here are our choice.

statements:
  # The statements that simulation contradicts have a correction, and name the configs that show it.
  linf-risk-only-worsens:
    source: paper
    where: Caption of Fig. 1
    says: Adding features continuously worsens the ℓ∞ adversarial risk.
    correction: >-
      Past m = n the ℓ∞ adversarial risk first falls from the interpolation peak. Only then does it grow, like m.
    configs: [fig1]
  local-minimum:
    source: paper
    where: Sec. IV-C and App. C
    says: With isotropic features, the risk has a local minimum at m/n = r/(r + σ).
    correction: >-
      The minimum is at m/n = r/(r − σ), and exists only if r > σ. The printed value is below 1, outside the
      overparameterized region that the statement is about.
    configs: [figS2]
  conjecture-10:
    source: paper
    where: Conjecture 10
    says: For every β, a projection Φ on a random subspace of dimension n has E‖Φβ‖₁ = c·√n·‖β‖₂.
    correction: >-
      With c = √(2/π), it holds at every m ≥ n for β in a random direction. For a fixed β it holds only as m/n → ∞:
      a one-hot β of length 1 gives about n/m + c·√(n·(1 − n/m)).
    configs: [fig5]
  ridge-norm-growth:
    source: paper
    where: Sec. V-B
    says: With η = √m, the ℓ1 norm of ridge, and of ℓ2 training with a small radius, grows with O(m).
    correction: >-
      Both norms grow like √m, so O(m) is true only as a loose upper bound. It is the ℓ∞ adversarial risk, which
      follows the square of the norm, that grows like m.
    configs: [fig8, figS10]
  equicorrelated-limit:
    source: paper
    where: Lemma 14, Eq. (S.6)
    says: >-
      With equicorrelated features and γ = m/n, the risk tends to σ²γ/(1 − γ) for γ < 1, and to
      r²(1 − ρ)(1 − 1/γ) + σ²/(γ − 1) for γ > 1.
    correction: >-
      Both branches lack the noise of the test point, σ². The limits are σ²/(1 − γ) and
      r²(1 − ρ)(1 − 1/γ) + σ²/(γ − 1) + σ².
    configs: [figS4]
  latent-limit:
    source: paper
    where: Prop. 16, Eq. (S.15) and (S.16)
    says: >-
      In the latent model the risk tends to σ²γ/(1 − γ) for γ < 1, and to r²B + σ²V for γ > 1, where both terms of E₁
      have the denominator (1 + c₀γ)².
    correction: >-
      Add σ² to both branches of Eq. (S.16). In Eq. (S.15), the second term of E₁ has the denominator
      (1 + c₀γ(1 + 1/ψ))², as in E₂.
    configs: [figS7]

  latent-risk-improves:
    source: paper
    where: Caption of Fig. 1
    says: In the latent model, many features give a much lower risk than any m < n.
  latent-l2-improves:
    source: paper
    where: Caption of Fig. 1, Sec. IV-G
    says: In the latent model, the ℓ2 adversarial risk falls in the overparameterized region.
  latent-l2-beats-underparameterized:
    source: paper
    where: Sec. IV-G
    says: In the latent model, many features give a lower ℓ2 adversarial risk than any m < n.
  latent-linf-grows:
    source: paper
    where: Sec. IV-G
    says: In the latent model with η = √m, the ℓ∞ adversarial risk grows linearly with m.
  latent-linf-level:
    source: paper
    where: Sec. IV-G
    says: In the latent model with η = √log m, the ℓ∞ adversarial risk stays nearly constant.
  weak-features-equal-weights:
    source: paper
    where: Sec. IV-A
    says: With equal weights on weak features, the risk is 1/m while the ℓ∞ adversarial risk grows like m.
  weak-features-min-norm:
    source: paper
    where: Sec. IV-A
    says: The minimum-norm fit of weak features behaves in the same way.
  risk-bounds:
    source: paper
    where: Eq. (8)
    says: The adversarial risk lies between R + δ²‖β̂‖² and (√R + δ‖β̂‖)², in the norm dual to the attack's.
  l2-norm-bounds:
    source: paper
    where: Eq. (23) and (24)
    says: The risk and ‖β̂‖₂ bound the ℓ1 and the ℓ∞ adversarial risk.
  isotropic-limits:
    source: paper
    where: Lemma 4
    says: With isotropic features, the risk and ‖β̂‖₂ tend to Eq. (16) and (17).
  adversarial-double-descent:
    source: paper
    where: Sec. I and IV
    says: The ℓ2 adversarial risk shows double descent.
  isotropic-l2-falls:
    source: paper
    where: Sec. IV-C and IV-F
    says: With isotropic features and η = 1 or √log m, the ℓ2 adversarial risk at δ = 2 keeps falling with m.
  isotropic-l2-beats-underparameterized:
    source: paper
    where: Sec. IV-C
    says: With isotropic features, many features can beat every m < n in adversarial risk, but not in risk.
  no-local-minimum:
    source: paper
    where: App. C
    says: If the signal is weaker than the noise, the risk falls throughout the overparameterized region.
  projection-l2:
    source: paper
    where: Lemma 7
    says: A random projection shrinks the ℓ2 norm by √(n/m).
  projection-l1:
    source: paper
    where: Sec. IV-E
    says: In the experiment of Fig. 5, the ℓ1 norm of the projection is about 0.8·√n·‖β‖₂.
  l1-follows-l2:
    source: paper
    where: Sec. IV-E
    says: The minimum-norm fit has ‖β̂‖₁ = Θ(√m)·‖β̂‖₂.
  sqrt-scaling-levels-off:
    source: paper
    where: Eq. (30)
    says: With η = √m, ‖β̂‖₂ tends to a constant and not to 0, and so the ℓ2 adversarial risk does too.
  l1-growth-by-scaling:
    source: paper
    where: Sec. IV-F
    says: ‖β̂‖₁ grows like √m for η = √m and like √log m for η = √log m, which governs the ℓ∞ adversarial risk.
  large-radius-gives-zero:
    source: paper
    where: Sec. V-B
    says: ℓ2 training with a large enough radius gives β̂ = 0.
  sparse-norm-vanishes:
    source: paper
    where: Sec. V-B
    says: Under the lasso and ℓ∞ training, ‖β̂‖₁ goes to 0 for large enough m.
  only-sparse-stay-robust:
    source: paper
    where: Sec. V-B
    says: Under an ℓ∞ attack, the lasso and ℓ∞ training do not deteriorate indefinitely, unlike ridge and ℓ2 training.
  diabetes-double-descent:
    source: paper
    where: App. B
    says: Random Fourier features of the diabetes data show double descent.

  pareto-frontier:
    source: slides
    where: Fundamental Tradeoffs
    says: Shrunken copies of β form the Pareto frontier of risk and adversarial risk.
  frontier-in-the-limit:
    source: slides
    where: Algorithmic Tradeoffs
    says: Adversarial training reaches the frontier in the limit of many rows for each feature.
  training-limits:
    source: slides
    where: Algorithmic Tradeoffs
    says: A scalar saddle-point problem gives the limits of both risks of ℓ2 training (with its misprints mended).
  peak-moves:
    source: slides
    where: Role of Overparameterization
    says: The interpolation threshold, which we read as the peak of the risk, depends on the training radius.
  gaussian-equivalence:
    source: slides
    where: What else can be done?
    says: Gaussian equivalence turns adversarial training of random features into a linear problem that can be solved.

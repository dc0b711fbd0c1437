"""Exercises and quiz for the lesson on yes/no and time-to-event outcomes."""

from collections.abc import Iterator

import numpy as np

from .. import ChoiceExercise, FunctionExercise, NumberExercise, Question, Quiz, right, wrong

common_outcome = NumberExercise(
    kind="predict",
    title="Three times the odds",
    prompt="Without an exposure the average risk is 0.5. The marginal odds ratio is 3. "
    "What is the risk ratio?",
    hint="Turn the risk into odds, $p / (1 - p)$, multiply, and turn the odds back into a risk.",
    solution=1.5,
    tolerance=0.01,
    explanation="Odds of 1 become odds of 3, which is a risk of 0.75, and 0.75 / 0.5 = 1.5. "
    "Calling this exposure “three times the risk” would double the true ratio.",
    mistakes={
        3: "That would be a risk of 1.5. The two ratios agree only when the outcome is rare.",
        0.75: "That is the risk with the exposure. Divide it by the risk without.",
        0.25: "That is the risk difference. Divide the two risks instead.",
    },
)


def marginal_odds_ratio(exposed: np.ndarray, unexposed: np.ndarray) -> float:
    p1, p0 = exposed.mean(), unexposed.mean()
    return (p1 / (1 - p1)) / (p0 / (1 - p0))


def _each_ratio(exposed: np.ndarray, unexposed: np.ndarray) -> np.ndarray:
    return exposed / (1 - exposed) * (1 - unexposed) / unexposed


def _risks(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for n in (4, 30, 200):
        yield rng.uniform(0.3, 0.95, n), rng.uniform(0.05, 0.6, n)


write_odds_ratio = FunctionExercise(
    title="A marginal odds ratio",
    prompt="Write `marginal_odds_ratio(exposed, unexposed)`. The two arrays hold every row's "
    "predicted risk with the exposure switched on, and with it switched off.",
    hint="Partial dependence averages risks. Only then do you turn them into odds.",
    solution=marginal_odds_ratio,
    cases=_risks,
    explanation="Average first, then compare: the result describes the whole population.",
    mistakes={
        lambda a, b: _each_ratio(a, b).mean(): "That averages each row's own odds ratio. "
        "Average the risks first.",
        lambda a, b: a.mean() / b.mean(): "That is the risk ratio. Turn each mean into odds.",
        lambda a, b: 1 / marginal_odds_ratio(a, b): "Upside down: the exposed go on top.",
    },
)

five_patients = NumberExercise(
    kind="predict",
    title="Kaplan–Meier by hand",
    prompt="Of five patients, one has the event in year 1, one is censored in year 2, and one has "
    "the event in year 3. The other two are still well in year 5. What is the Kaplan–Meier "
    "estimate of survival to year 4?",
    hint="Multiply one factor for each event. How many were still at risk just before it?",
    solution=8 / 15,
    tolerance=0.006,
    is_share=True,
    explanation="Four of five come through year 1, and two of the three still followed come "
    "through year 3: 4/5 × 2/3 = 0.53.",
    mistakes={
        0.6: "That counts the censored patient as a survivor, which nobody saw.",
        0.4: "That counts the censored patient as an event, which nobody saw.",
        0.5: "That drops the censored patient, who did come through year 1.",
    },
)

who_left = ChoiceExercise(
    kind="interpret",
    title="Who left the study?",
    prompt="In a trial, patients on the new drug who feel their illness returning tend to stop "
    "coming to the clinic, and are recorded as censored. Patients on the old drug all keep coming. "
    "The forest says that the new drug raises survival to year 3 by 0.10. What do you conclude?",
    hint="Whose experience is used to fill in for a censored patient?",
    options=[
        wrong(
            "The 0.10 is sound, because pseudo-values allow for censoring.",
            "They allow for leaving that the features explain. No feature records this feeling.",
        ),
        wrong(
            "The 0.10 is sound if its debiased interval excludes 0.",
            "Debiasing corrects the forest's shrinkage. It cannot see events that went unrecorded.",
        ),
        wrong(
            "The 0.10 probably understates the benefit.",
            "It is the new drug's events that are hidden, so its survival looks too good.",
        ),
        right(
            "The 0.10 probably flatters the new drug.",
            "Those who left were about to relapse, but get the prospects of those who stayed.",
        ),
    ],
)

quiz = Quiz(
    Question(
        "Every leaf that a row reaches has 30% events. What probability do votes give that row?",
        wrong("0.3", "That is the mean of the leaves' shares."),
        wrong("0.7", "That is the share of non-events in each leaf."),
        right(
            "0", "Every tree votes “no”. Votes count how sure the trees are of the likelier class."
        ),
    ),
    Question(
        "In a large randomised trial, a correct logistic regression with strong covariates gives "
        "an odds ratio of 3.0. The marginal odds ratio is 2.2. Why?",
        wrong("Confounding", "Randomisation rules that out. The gap has another cause."),
        right(
            "They are different quantities",
            "One compares like individuals, the other compares average risks. The second is nearer "
            "to 1 when people's risks differ.",
        ),
        wrong("One of them must be biased", "Both can be exactly right about their own quantity."),
    ),
    Question(
        "A patient's pseudo-value is −0.4. What should you do?",
        right("Keep it", "It offsets values that are too high elsewhere. Only averages are risks."),
        wrong("Set it to 0", "Cutting off the low values would push the averages up."),
        wrong("Drop the row", "It marks a late event. Dropping events inflates survival."),
    ),
    Question(
        "Why does the bootstrap compute Kaplan–Meier pseudo-values again in every resample?",
        wrong("To save memory", "They take one number per row."),
        wrong(
            "To bring them all into the range from 0 to 1",
            "They stray outside it in the resamples too.",
        ),
        right(
            "Each depends on the whole sample",
            "They are part of the estimate, and a resample must repeat every step of it.",
        ),
    ),
    Question(
        "The longest follow-up is 7 years. What can these data say about survival to year 10?",
        right("Only that it is no higher than at year 7", "So the forest refuses that time."),
        wrong(
            "That it is the same as survival to year 7",
            "That assumes no events in years that nobody saw.",
        ),
        wrong("It is 0", "Censored patients did not have the event; they were lost from view."),
    ),
)

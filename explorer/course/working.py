"""Be the algorithm on a page: from the answers so far to what is shown and asked next."""

import json
from itertools import groupby, takewhile

from core.errors import InputError
from core.searching.prefixes import Prefix, spell
from explorer.course.algorithm import Exercise
from explorer.course.node_names import STOP
from explorer.course.picture import picture, solved
from explorer.course.questions import Judgement, Question, TypedAnswers, number_in
from explorer.course.types import Turn, Working
from explorer.scene.types import Scene

FORMAT = "pcc-explorer answers"
VERSION = 2


def working(exercise: Exercise, answers: TypedAnswers, student: str) -> tuple[Working, Scene, int]:
    """The exercise's state, its scene, and the step of that scene to show."""

    def is_answered(turn: list[Judgement]) -> bool:
        return all(judgement.question.key in answers for judgement in turn)

    turns = [list(turn) for _, turn in groupby(exercise.judge(answers), _turn_key)]
    done = list(takewhile(is_answered, turns))
    judged = [judgement for turn in done for judgement in turn]
    _check_numbers(judged)
    kept = {judgement.question.key: judgement.typed for judgement in judged}
    state = Working(
        answers=kept,
        turn=None,
        feedback=_mistakes(judged),
        points=sum(judgement.right for judgement in judged),
        asked=len(judged),
        file=_saved(exercise, kept, student),
    )
    if len(done) == len(turns):
        return state, picture(exercise, solved(exercise)), exercise.replay.last

    questions = [judgement.question for judgement in turns[len(done)]]
    texts = {judgement.question.key: judgement.question.right for judgement in judged}
    texts.update((question.key, "?") for question in questions)
    step = questions[0].step
    scene = picture(exercise, texts, stop=step)
    _shorten_legend(scene)
    if questions[0].value is None:
        state["turn"] = _turn_of_choice(exercise, questions[0], scene)
    else:
        state["turn"] = _turn_of_numbers(exercise, questions)
    state["feedback"] = _feedback(done[-1], scene) if done else []
    return state, scene, step


def _check_numbers(judged: list[Judgement]) -> None:
    """What is no number at all does not count as a mistake. It is refused, and can be put right."""
    for judgement in judged:
        question, typed = judgement.question, judgement.typed
        if question.value is not None and typed and number_in(typed) is None:
            place = f"{question.symbol} at {question.name}"
            example = 12 if question.costs else 0.25
            raise InputError(f"For {place}, give a number such as {example}, not {typed!r:.20}.")


def _saved(exercise: Exercise, answers: TypedAnswers, student: str) -> str:
    """The file that a student hands in."""
    document = {
        "format": FORMAT,
        "version": VERSION,
        "student": student,
        "method": exercise.method.name,
        "seed": exercise.seed,
        "graph": exercise.graph.fingerprint if exercise.graph else "",
        "answers": answers,
    }
    return json.dumps(document, indent=2)


def _turn_key(judgement: Judgement) -> tuple[int, str]:
    """Questions with the same key are asked together, as all the numbers of one step are."""
    question = judgement.question
    return question.step, question.kind if question.value is None else "numbers"


def _turn_of_numbers(exercise: Exercise, questions: list[Question]) -> Turn:
    first = questions[0]
    rows = [
        (node, [(question.symbol, question.key) for question in of_node])
        for node, of_node in groupby(questions, lambda question: question.name)
    ]
    prompt = "Work out the new nodes."
    if visit := exercise.replay.steps[first.step].cause:
        prompt = f"Step {first.step} visits `{exercise.names.of(visit.prefix)}`. {prompt}"
    return Turn(prompt=prompt, key=first.key, choices=[], clickable={}, rows=rows, notes=[])


def _turn_of_choice(exercise: Exercise, question: Question, scene: Scene) -> Turn:
    names = {spell(node): exercise.names.of(node) for node in _candidates(exercise, question)}
    choices = [(name, f"`{name}`") for name in names.values()]
    if question.kind == "answer":
        prompt = f"Which {'goal' if exercise.graph else 'leaf'} is the answer?"
        notes = []
    else:
        prompt = f"Which node does step {question.step + 1} visit?"
        notes = scene["panes"][0]["frames"][question.step]["notes"]
        choices.append((STOP, "None: it stops"))
    in_play = _in_play(scene)
    clickable = {node: name for node, name in names.items() if node in in_play}
    return Turn(
        prompt=prompt, key=question.key, choices=choices, clickable=clickable, rows=[], notes=notes
    )


def _candidates(exercise: Exercise, question: Question) -> list[Prefix]:
    """The nodes to choose from, level by level."""
    steps = exercise.replay.steps
    so_far = steps[: question.step + 1]
    nodes = {node.prefix for step in so_far for node in step.created}
    if question.kind == "answer":
        nodes = set(filter(exercise.tree.is_leaf, nodes))
    elif not any(step.again for step in steps):  # the method visits no node twice
        nodes -= {step.cause.prefix for step in so_far if step.cause}
    if question.node is not None:
        nodes.add(question.node)
    return sorted(nodes, key=lambda node: (len(node), node))


def _in_play(scene: Scene) -> set[str]:
    """The nodes that are not drawn faded, in a scene that was stopped at the step on show."""
    nodes = zip(scene["tree"]["nodes"], scene["panes"][0]["states"], strict=True)
    return {
        node["prefix"]
        for node, states in nodes
        if states and states[-1][1] not in ("unreached", "pruned", "merged")
    }


def _mistakes(judged: list[Judgement]) -> list[tuple[bool | None, str]]:
    return [(False, judgement.text) for judgement in judged if not judgement.right]


def _feedback(turn: list[Judgement], scene: Scene) -> list[tuple[bool | None, str]]:
    """Sentences on the last turn. Each is marked as right, as wrong, or with None as neither."""
    mistakes = _mistakes(turn)
    question = turn[0].question
    if question.kind == "visit" and question.node is not None:
        # The later clauses would tell the numbers that are asked next.
        reason = scene["panes"][0]["frames"][question.step + 1]["clauses"][0]
        return [*mistakes, (None if mistakes else True, f"{reason}.")]
    if mistakes:
        return mistakes
    return [(True, turn[0].text if question.value is None else "All of them.")]


def _shorten_legend(scene: Scene) -> None:
    """Leave out what only the model answer needs."""
    later = ("answer", "in use")
    scene["legend"] = [entry for entry in scene["legend"] if not entry[0].startswith(later)]

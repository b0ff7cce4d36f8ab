"""Be the algorithm on a page: from the answers so far to what is shown and asked next."""

import json
from itertools import groupby, takewhile

from core.errors import InputError
from core.searching.prefixes import Prefix
from explorer.course.algorithm import Exercise
from explorer.course.picture import picture, solved
from explorer.course.questions import ROOT, STOP, Answers, Judgement, Question, name_of, number_in
from explorer.course.types import Turn, Working
from explorer.scene.types import Scene

FORMAT, VERSION = "pcc-explorer answers", 1


def working(exercise: Exercise, answers: Answers, student: str) -> tuple[Working, Scene, int]:
    """The exercise's state, its scene, and the step of that scene to show."""
    turns = [list(same) for _, same in groupby(exercise.judge(answers), _turn_of)]
    done = list(takewhile(lambda turn: all(j.question.key in answers for j in turn), turns))
    judged = [judgement for turn in done for judgement in turn]
    for one in judged:  # a slip of the finger is no mistake, and can be put right
        if one.question.value is not None and one.typed and number_in(one.typed) is None:
            at = f"{one.question.kind} at {name_of(one.question.node)}"
            raise InputError(f"For {at}, give a number such as 0.25, not {one.typed!r:.20}.")
    kept = {j.question.key: j.typed for j in judged}
    saved = {"format": FORMAT, "version": VERSION, "student": student}
    saved |= {"method": exercise.method.name, "seed": exercise.seed, "answers": kept}
    state = Working(
        answers=kept,
        turn=None,
        feedback=[(False, j.text) for j in judged if not j.right],
        points=sum(j.right for j in judged),
        asked=len(judged),
        file=json.dumps(saved, indent=2),
    )
    if len(done) == len(turns):
        return state, picture(exercise, solved(exercise)), exercise.replay.last
    questions = [judgement.question for judgement in turns[len(done)]]
    texts = {j.question.key: j.question.right for j in judged} | {q.key: "?" for q in questions}
    step = questions[0].step
    scene = picture(exercise, texts, stop=step)
    turn = _turn(exercise, questions, scene)
    state["feedback"] = _feedback(done[-1], scene) if done else []
    _shorten_legend(scene)
    in_play = _in_play(scene)
    state["turn"] = turn | {"clickable": [node for node, _ in turn["choices"] if node in in_play]}
    return state, scene, step


def _turn_of(judgement: Judgement) -> tuple[int, str]:
    """A step's numbers are asked together."""
    question = judgement.question
    return question.step, question.kind if question.value is None else "numbers"


def _turn(exercise: Exercise, questions: list[Question], scene: Scene) -> Turn:
    first, steps = questions[0], exercise.replay.steps
    turn = Turn(prompt="", key=first.key, choices=[], clickable=[], rows=[], notes=[])
    if first.value is not None:
        for node, same in groupby(questions, lambda question: name_of(question.node)):
            turn["rows"].append((node, [(question.kind, question.key) for question in same]))
        cause = steps[first.step].cause
        visits = f"Step {first.step} visits `{name_of(cause.prefix)}`. " if cause else ""
        return turn | {"prompt": f"{visits}Work out the new nodes."}
    so_far = steps[: first.step + 1]
    nodes: set[Prefix] = {node.prefix for step in so_far for node in step.created}
    if first.kind == "answer":
        prompt, nodes = "Which leaf is the answer?", set(filter(exercise.tree.is_leaf, nodes))
    else:
        prompt = f"Which node does step {first.step + 1} visit?"
        turn["notes"] = scene["panes"][0]["frames"][first.step]["notes"]
        if not any(step.again for step in steps):
            nodes -= {step.cause.prefix for step in so_far if step.cause}
    nodes |= {first.node} if first.node is not None else set()
    names = map(name_of, sorted(nodes, key=lambda node: (len(node), node)))
    stop = [(STOP, "None: it stops")] * (first.kind == "visit")
    return turn | {"prompt": prompt, "choices": [*((n, f"`{n}`") for n in names), *stop]}


def _in_play(scene: Scene) -> set[str]:
    """The nodes that are not drawn faded, in a scene that was stopped at the step on show."""
    nodes = zip(scene["tree"]["nodes"], scene["panes"][0]["states"], strict=True)
    return {
        node["prefix"] or ROOT
        for node, states in nodes
        if states and states[-1][1] not in ("unreached", "pruned")
    }


def _feedback(turn: list[Judgement], scene: Scene) -> list[tuple[bool | None, str]]:
    lines: list[tuple[bool | None, str]] = [(False, j.text) for j in turn if not j.right]
    question = turn[0].question
    if question.kind == "visit" and question.node is not None:
        # The later clauses would tell the numbers that are asked next.
        reason = scene["panes"][0]["frames"][question.step + 1]["clauses"][0]
        return [*lines, (None if lines else True, f"{reason}.")]
    return lines or [(True, turn[0].text if question.value is None else "All of them.")]


def _shorten_legend(scene: Scene) -> None:
    """Leave out what only the model answer needs."""
    later = ("answer", "in use", "in use (h = 1, so e = g)")
    scene["legend"] = [entry for entry in scene["legend"] if entry[0] not in later]

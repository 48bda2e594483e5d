"""The default planner: the model says what, and the contracts work out how."""

from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Question
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, Or, conjuncts, literals
from saytree_llm_planner import judge
from saytree_llm_planner import words as english
from saytree_llm_planner.audit import Audit, unable
from saytree_llm_planner.commands import commands_of
from saytree_llm_planner.intent import Conditional, Intent, intent_grammar, parse_intent
from saytree_llm_planner.intent_prompt import intent_prompt
from saytree_llm_planner.interpreter import Interpreter
from saytree_llm_planner.lexicon import Lexicon
from saytree_llm_planner.model import Model
from saytree_llm_planner.referents import Invented, Referents
from saytree_llm_planner.words import tokens, without_recovery_remarks
from saytree_tree_engine.plan import Plan, plan_task
from saytree_tree_engine.task import Achieve, Task
from saytree_tree_engine.tree import Call, walk

_INTENT_TOKENS = 48
_TOKENS_PER_WORD = 3
# An "if" that is only good manners, or that opens a question, is no condition.
_NO_CONDITION_AFTER = {"you can", "you could", "you would", "you please", "you do", "possible", "not"}
_CONDITIONAL_WORDS = english.CONDITION | {"case", "provided", "whether", "otherwise", "else", "long"}
_NO_CONDITION_BEFORE = {"check", "see", "wonder", "wondering", "great", "nice", "mind"}


class IntentPlanner:
    def __init__(self, model: Model, domain: Domain, *, recovery: bool = True) -> None:
        self._model = model
        self._domain = domain
        self._recovery = recovery
        self._commands = commands_of(domain)
        if not self._commands:
            raise Question("this library has only conditions, so there is nothing to ask for")
        self._lexicon = Lexicon(domain.world)
        self._judge = judge.Judge(model)
        self._prompt = intent_prompt(domain, self._commands)
        for prompt in (judge.ACTION_PROMPT, judge.WORD_PROMPT, self._prompt):
            model.prepare(prompt)

    def plan(self, instruction: str, facts: Facts) -> Plan:
        """Raises a Refusal or a Question rather than guess."""
        instruction = without_recovery_remarks(instruction)
        words = tokens(instruction)
        intent = self._intent(instruction, words)
        _check_condition_kept(words, intent)

        expected = Facts(facts)
        referents = Referents(self._lexicon, self._judge, instruction, expected, self._in_hand(facts))
        ordered = bool(english.ORDER & set(words))
        interpreter = Interpreter(self._domain, self._commands, referents, expected, ordered=ordered)
        try:
            task = interpreter.task(intent)
        except Invented:
            raise unable(instruction, self._commands, self._domain.world) from None
        _check_choice_kept(words, intent, task)
        if not task.stages:
            raise Question("I heard nothing to do in that. What would you like?")
        plan = plan_task(self._domain, facts, task, recovery=self._recovery)
        planned = frozenset(node.step.behavior for node in walk(plan.root) if isinstance(node, Call))
        fact_types = self._domain.library.facts
        audit = Audit(self._commands, fact_types, self._lexicon, self._judge, referents.mentions, facts, planned)
        audit.check(instruction, interpreter.readings)
        return plan

    def _intent(self, instruction: str, words: list[str]) -> Intent:
        grammar = intent_grammar(
            {verb: len(command.ports) for verb, command in self._commands.items()},
            {name: len(kind.args) for name, kind in self._domain.library.facts.items()},
            [word for word in words if word.isalpha() and word not in english.FILLER],
        )
        max_tokens = _INTENT_TOKENS + _TOKENS_PER_WORD * len(words)
        return parse_intent(self._model.complete(self._prompt, instruction, max_tokens=max_tokens, grammar=grammar))

    def _in_hand(self, facts: Facts) -> list[str]:
        """What occupies the robot: the subject of a fact that some behavior needs to be true of nothing."""
        occupying = dict.fromkeys(
            literal.atom
            for command in self._commands.values()
            for literal in literals(command.template.requires)
            if not literal.positive and literal.atom.args == (ANY,)
        )
        return list(dict.fromkeys(fact.args[0] for pattern in occupying for fact in facts.matching(pattern)))


def _check_condition_kept(words: list[str], intent: Intent) -> None:
    conditions = [
        at
        for at, word in enumerate(words)
        if word in english.CONDITION
        and not {" ".join(words[at + 1 : at + 1 + length]) for length in (1, 2)} & _NO_CONDITION_AFTER
        and not set(words[at - 1 : at]) & _NO_CONDITION_BEFORE
    ]
    has_condition = any(isinstance(line, Conditional) for line in intent)
    if conditions and not has_condition:
        raise Question(f"I did not understand the condition in {' '.join(words[conditions[0] :])!r}. What should I do?")
    if has_condition and not _CONDITIONAL_WORDS & set(words):
        raise Question("Should I make that so, or only check whether it is? Please say it with 'first' or with 'if'.")


def _check_choice_kept(words: list[str], intent: Intent, task: Task) -> None:
    """Doing both is no answer to "either ... or", and doing one is no answer to "and"."""
    lines = [line for line in intent if not isinstance(line, Conditional)]
    has_choice = any(len(line) > 1 or "or" in tokens(" ".join(line[0].things)) for line in lines)
    is_lost = {"either", "or"} <= set(words) and len(lines) == len(intent) and not has_choice
    goals = (part for stage in task.stages if isinstance(stage, Achieve) for part in conjuncts(stage.goal))
    leaves_choice = has_choice and any(isinstance(goal, Or) for goal in goals)
    is_invented = leaves_choice and not {"or", "otherwise", "else", "alternatively", "if"} & set(words)
    if is_lost or is_invented:
        raise Question("I did not understand which things are alternatives. Please ask for them in one short sentence.")

"""The method of Wang et al.: the model writes the tree itself. What the verifier finds goes back to it for repair."""

import re
from dataclasses import replace

from lxml import etree

from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import TRUE
from saytree_llm_planner.commands import Command, commands_of
from saytree_llm_planner.instruction import as_data
from saytree_llm_planner.model import Model, ModelError, Prompt
from saytree_tree_engine.ends import aim_of
from saytree_tree_engine.plan import Plan, plan_tree
from saytree_tree_engine.search import NoPlan, shortest_plan
from saytree_tree_engine.subtrees import call, holds, node
from saytree_tree_engine.tree import Kind
from saytree_tree_engine.verifier import verify

REPAIRS = 2
MOST_EXAMPLES = 6
_TREE_TOKENS = 700
_UNABLE = "UNABLE:"
_SOURCE = "the model's tree"

_FORMAT = f"""Answer with one behavior tree in BehaviorTree.CPP v4 XML, and nothing else. Besides the behaviors, use:
<Sequence> runs its children in order, and fails when one fails.
<Fallback> tries its children in order, and succeeds when one succeeds.
<RetryUntilSuccessful num_attempts="3"> runs its one child again if it fails.
<Holds fact="..."/> succeeds if the facts are true.
A behavior may start only when what it requires is true. Do all that is asked and nothing more.
If the request needs a thing or a skill that is not listed, or could mean several things, answer {_UNABLE} and why."""


class XmlPlanner:
    def __init__(self, model: Model, domain: Domain, hardware: str, *, recovery: bool = True) -> None:
        self._model = model
        self._domain = domain
        self._recovery = recovery
        self._start = domain.starting_facts()
        sections = [
            f"You plan for {hardware}.",
            "Behaviors:\n" + "\n".join(map(self._behavior_line, domain.library.contracts)),
            "Things:\n" + "\n".join(map(self._entity_line, domain.world.entities)),
            f"True now, unless the request says otherwise: {', '.join(map(str, self._start)) or 'nothing'}",
            _FORMAT,
        ]
        examples = filter(None, map(self._example, commands_of(domain)))
        self._prompt = Prompt("\n\n".join(sections), tuple(examples)[:MOST_EXAMPLES])
        model.prepare(self._prompt)

    def plan(self, instruction: str, facts: Facts) -> Plan:
        changes = [str(fact) for fact in facts if fact not in self._start]
        changes += [f"not {fact}" for fact in self._start if fact not in facts]
        turns = [f"Now: {', '.join(changes)}\n{instruction}" if changes else instruction]
        for repairs_left in range(REPAIRS, -1, -1):
            reply = self._model.complete(self._prompt, *turns, max_tokens=_TREE_TOKENS)
            if reply.upper().startswith(_UNABLE):
                raise Refusal(f"the model declined: {reply[len(_UNABLE) :].strip()}")
            # A name that the robot lacks raises a Refusal. Sent back, it would be "repaired" into the nearest one.
            try:
                # The tree must at least be able to succeed.
                plan = replace(plan_tree(self._domain, facts, _xml_in(reply), _SOURCE, TRUE), goal=None)
            except InputError as error:
                finding = str(error)
            else:
                if plan.verdict.status == "proven":
                    return self._held_to_its_aim(plan, facts)
                if plan.verdict.status == "unproven" or not repairs_left:
                    return plan
                finding = str(plan.verdict)
            turns += [reply, f"That tree cannot run: {finding}\nWrite the whole tree again, corrected."]
        raise ModelError(f"the model wrote no usable tree in {REPAIRS + 1} tries: {finding}")

    def _held_to_its_aim(self, plan: Plan, facts: Facts) -> Plan:
        """The model states no goal, so its actions' ends become one. A tree that can fall short ends in a check."""
        if (goal := aim_of(plan.root)) == TRUE:
            return plan
        if (verdict := verify(plan.root, facts, goal)).status == "proven":
            return replace(plan, verdict=verdict, goal=goal)
        document = etree.fromstring(plan.xml)
        trees = document.findall("BehaviorTree")
        main = next((tree for tree in trees if tree.get("ID") == plan.root.tree_id), trees[0])
        main.append(node(Kind.SEQUENCE, [*main, holds(goal)]))
        checked = plan_tree(self._domain, facts, etree.tostring(document), _SOURCE, goal)
        return checked if checked.verdict.status == "proven" else plan

    def _behavior_line(self, name: str) -> str:
        contract = self._domain.library.contracts[name]
        types = contract.ports | ({contract.asks: "any question in words"} if contract.asks else {})
        ports = "".join(f' {port}="{tag}"' for port, tag in types.items())
        requires = "" if self._domain.template(name).requires == TRUE else f"; requires {contract.requires}"
        effects = "" if contract.senses or contract.effects == "true" else f"; then {contract.effects}"
        return as_data(f"<{name}{ports}/> ({contract.type}) {contract.tag}{requires}{effects}")

    def _entity_line(self, name: str) -> str:
        entity = self._domain.world.entities[name]
        return as_data(f"{name} ({', '.join(entity.tags)}) {', '.join(filter(None, [*entity.aka, entity.about]))}")

    def _example(self, command: Command) -> tuple[str, str] | None:
        """A sample application, as the paper's prompt has, worked out from the contracts."""
        world = self._domain.world
        choices = [self._domain.choices(command.template.contract, port) for port in command.template.contract.ports]
        if not all(choices):
            return None
        step = self._domain.step(command.template.behavior, [c[min(i, len(c) - 1)] for i, c in enumerate(choices)])
        try:
            steps = [*shortest_plan(self._domain, self._start, step.requires), step]
        except NoPlan:
            return None
        leaves = [call(each) for each in steps]
        if self._recovery and (sensors := self._domain.confirmations(step)):
            leaves += map(call, sensors)
        root = etree.Element("root", BTCPP_format="4")
        etree.SubElement(root, "BehaviorTree", ID="Main").append(node(Kind.SEQUENCE, leaves))
        etree.indent(root, space="")
        xml = etree.tostring(root, encoding="unicode")
        return command.describe(world, [step.ports[port] for port in command.ports]), xml


def _xml_in(reply: str) -> bytes:
    """The tree without any prose or code fence around it, and with the outer elements that small models leave out."""
    found = re.search(r"<root\b.*</root>", reply, re.DOTALL) or re.search(r"<[A-Z].*>", reply, re.DOTALL)
    xml = found[0] if found else reply
    if found and "<BehaviorTree" not in xml:
        xml = f'<BehaviorTree ID="Main">{re.sub(r"</?root[^>]*>", "", xml)}</BehaviorTree>'
    return (f'<root BTCPP_format="4">{xml}</root>' if xml.startswith("<BehaviorTree") else xml).encode()

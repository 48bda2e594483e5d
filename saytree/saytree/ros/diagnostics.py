"""The executor's health, on /diagnostics."""

from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from saytree.result import Result
from saytree.ros.remote_planner import RemotePlanner
from saytree_robot_bridges.link import Link


class Diagnostics:
    def __init__(self, node: Any, link: Link | None, planner: RemotePlanner) -> None:
        self._node = node
        self._link = link
        self._planner = planner
        self._topic = node.create_publisher(DiagnosticArray, "/diagnostics", 1)

    def publish(self, feedback: Any, last: Result | None) -> None:
        """`feedback` is that of the goal under way, if there is one."""
        if not self._topic.get_subscription_count():
            return
        has_failed = feedback is None and last is not None and last.status == "failed"
        run = self._status("executor", DiagnosticStatus.WARN if has_failed else DiagnosticStatus.OK, "idle")
        values = {"last result": f"{last.status} {last.message}".strip()} if last else {}
        if feedback:
            run.message = feedback.state
            values |= {name: str(getattr(feedback, name)) for name in ("behavior", "progress", "recoveries", "plan_id")}
        run.values = [KeyValue(key=key, value=value) for key, value in values.items()]
        report = DiagnosticArray(status=[run])
        if self._link:
            self._link.now()  # which brings simulated time up to date
        report.header.stamp = self._node.get_clock().now().to_msg()
        planner = (DiagnosticStatus.OK, "reachable") if self._planner.is_there() else (DiagnosticStatus.WARN, "absent")
        report.status.append(self._status("planner", *planner))
        if self._link:
            why = self._link.interlock.reason or self._link.interlock.obstacle()
            level = DiagnosticStatus.ERROR if why else DiagnosticStatus.OK
            report.status.append(self._status("interlock", level, why or "the robot may move"))
        self._topic.publish(report)

    def _status(self, name: str, level: bytes, message: str) -> Any:
        owner = self._node.get_fully_qualified_name()
        return DiagnosticStatus(level=level, name=f"{owner.lstrip('/')}: {name}", message=message, hardware_id=owner)

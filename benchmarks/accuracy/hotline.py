"""`starter:hotline` on real calls, whose labels are cut differently from its intents."""

import numpy as np

import tingfeng
from benchmarks.pages import table

# A model-written mapping. Calls with any other label have no intent in the starter, and are left out.
ACCEPTED = {
    "办理停复机": "sim_card balance_topup",
    "办理取消": "cancel_service",
    "办理变更": "plan_change",
    "办理打印/邮寄": "bill_query balance_topup",
    "办理移机/装机/拆机": "broadband",
    "办理缴费": "balance_topup",
    "办理补换卡": "sim_card",
    "办理重置/修改/补发": "password_reset",
    "办理销户/重开": "cancel_service",
    "咨询（含查询）业务资费": "plan_change data_package roaming",
    "咨询（含查询）宽带覆盖范围": "broadband",
    "咨询（含查询）账户信息": "bill_query balance_topup data_package",
    "投诉（含抱怨）不知情定制问题": "complaint cancel_service",
    "投诉（含抱怨）服务问题": "complaint",
    "投诉（含抱怨）网络问题": "network_fault broadband complaint",
    "投诉（含抱怨）营销问题": "complaint",
    "投诉（含抱怨）费用问题": "complaint bill_query",
}


def on_real_calls(corpora):
    model, rows = tingfeng.load("starter:hotline"), []
    for part in ("train", "test"):
        calls = [(text, label) for text, label in corpora.split("calls", part).rows if label in ACCEPTED]
        results = model.classify([text for text, _ in calls])
        right = np.array(
            [ours in ACCEPTED[label].split() for ours, (_, label) in zip(results.labels, calls, strict=True)]
        )
        labelled = np.array(results.statuses) == "labelled"
        rows.append([f"`{part}`", len(calls), right.mean(), labelled.mean(), right[labelled].mean()])
    return table(["Part of `calls`", "Calls", "Right", "Coverage", "Precision"], rows)

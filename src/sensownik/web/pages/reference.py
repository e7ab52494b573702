"""The OpenAPI document as a page, on which each call can be tried."""

import json
from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response

from sensownik.web.visit import Visiting

router = APIRouter()


@router.get("/docs")
def show(visit: Visiting) -> Response:
    document = visit.request.app.openapi()
    schemas = document["components"]["schemas"]
    calls: list[dict[str, Any]] = []
    for path, methods in document["paths"].items():
        for method, call in methods.items():
            body = schemas.get(_type(_content(call.get("requestBody", {}))))
            example = json.dumps(body["examples"][0], ensure_ascii=False) if body else ""
            answer = _type(_content(call["responses"]["200"]))
            calls.append(
                {"parameters": [], **call, "path": path, "method": method.upper()}
                | {"body": body, "example": example, "answer": answer}
            )
    bodies = {call["body"]["title"] for call in calls if call["body"]}
    answers = {name: schema for name, schema in schemas.items() if name not in bodies}
    return visit.page("reference.html", calls=calls, answers=answers, type_of=_type)


def _content(part: dict[str, Any]) -> dict[str, Any]:
    return part.get("content", {}).get("application/json", {}).get("schema", {})


def _type(schema: dict[str, Any]) -> str:
    """A schema in a few words."""
    match schema:
        case {"$ref": reference}:
            return reference.rpartition("/")[2]
        case {"anyOf": kinds}:
            return " | ".join(map(_type, kinds))
        case {"enum": values}:
            return " | ".join(filter(None, values))
        case {"items": items}:
            return f"[{_type(items)}]"
        case {"prefixItems": items}:
            return f"({', '.join(map(_type, items))})"
        case {"additionalProperties": dict() as values}:
            return f"{{…: {_type(values)}}}"
    return schema.get("type", "")

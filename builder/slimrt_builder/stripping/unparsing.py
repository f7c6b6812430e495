"""Turns a tree back into source that Python 3.10 reads, whichever Python the builder runs on."""

import ast


def unparse(tree: ast.AST) -> str:
    """The tree is changed on the way."""
    return ast.unparse(_OlderSyntax().visit(tree))


class _OlderSyntax(ast.NodeTransformer):
    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """`x[(*a, b)]` needs its parentheses before 3.11."""
        self.generic_visit(node)
        if isinstance(node.slice, ast.Tuple) and any(isinstance(it, ast.Starred) for it in node.slice.elts):
            node.slice = ast.Name(ast.unparse(node.slice))
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """From 3.12 on, ast.unparse may quote a string in an f-string with the f-string's own quotes."""
        self.generic_visit(node)
        fields = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
        if not any(quote in ast.unparse(field) for field in fields for quote in "'\""):
            return node
        arguments: list[ast.expr] = []
        template = ast.Constant(_template(node, arguments))
        return ast.Call(ast.Attribute(template, "format"), arguments, [])


def _template(text: ast.JoinedStr, arguments: list[ast.expr]) -> str:
    """The f-string as a template for `str.format`; its fields are added to `arguments`."""
    template = ""
    for part in text.values:
        if isinstance(part, ast.FormattedValue):
            arguments.append(part.value)
            conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
            spec = part.format_spec
            layout = f":{_template(spec, arguments)}" if isinstance(spec, ast.JoinedStr) else ""
            template += f"{{{conversion}{layout}}}"
        else:
            template += ast.literal_eval(part).replace("{", "{{").replace("}", "}}")
    return template

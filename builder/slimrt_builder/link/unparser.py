"""Turns a tree back into short source that Python 3.10 reads, whichever Python the builder runs on."""

import ast


def unparse(tree: ast.AST) -> str:
    """The tree is changed on the way."""
    return ast.unparse(_Syntax().visit(tree))


class _Syntax(ast.NodeTransformer):
    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """`x[(*a, b)]` needs its parentheses before 3.11."""
        self.generic_visit(node)
        if isinstance(node.slice, ast.Tuple) and any(
            isinstance(element, ast.Starred) for element in node.slice.elts
        ):
            node.slice = ast.Name(ast.unparse(node.slice))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if len(node.args) == 1 and isinstance(node.args[0], ast.GeneratorExp) and not node.keywords:
            node.args = [_without_parentheses(node.args[0])]
        return node

    def visit_Assign(self, node: ast.Assign | ast.Return) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.value, ast.Tuple) and node.value.elts:
            node.value = _without_parentheses(node.value)
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        is_none = isinstance(node.value, ast.Constant) and node.value.value is None
        return ast.Return(None) if is_none else self.visit_Assign(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """From 3.12 on, ast.unparse may quote a string in an f-string with the f-string's own quotes."""
        self.generic_visit(node)
        fields = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
        if not any(quote in ast.unparse(field) for field in fields for quote in "'\""):
            return node
        arguments: list[ast.expr] = []
        template = ast.Constant(_template(node, arguments))
        return ast.Call(ast.Attribute(template, "format"), arguments, [])


def _without_parentheses(node: ast.Tuple | ast.GeneratorExp) -> ast.expr:
    """ast.unparse writes them even where they are not needed."""
    return ast.Name(ast.unparse(node)[1:-1])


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

"""Receives OTLP by the official definitions, over HTTP and gRPC.

It prints its two ports, and then each span as a line of JSON.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc


def show(request):
    for group in request.resource_spans:
        resource = {it.key: it.value.string_value for it in group.resource.attributes}
        for span in (span for scope in group.scope_spans for span in scope.spans):
            line = {
                "service": resource["service.name"],
                "name": span.name,
                "trace": span.trace_id.hex(),
                "id": span.span_id.hex(),
                "parent": span.parent_span_id.hex(),
                "attributes": {it.key: it.value.string_value for it in span.attributes},
                "events": [str(event) for event in span.events],
            }
            print(json.dumps(line) + "\n", end="", flush=True)


class OverGrpc(trace_service_pb2_grpc.TraceServiceServicer):
    def Export(self, request, context):
        show(request)
        return trace_service_pb2.ExportTraceServiceResponse()


class OverHttp(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/v1/traces":
            show(trace_service_pb2.ExportTraceServiceRequest.FromString(body))
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()


over_grpc, over_http = grpc.server(ThreadPoolExecutor(1)), HTTPServer(("127.0.0.1", 0), OverHttp)
trace_service_pb2_grpc.add_TraceServiceServicer_to_server(OverGrpc(), over_grpc)
ports = {"grpc": over_grpc.add_insecure_port("127.0.0.1:0"), "http": over_http.server_port}
over_grpc.start()
print(json.dumps(ports), flush=True)
over_http.serve_forever()

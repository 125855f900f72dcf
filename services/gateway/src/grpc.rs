//! The gRPC service, with health and reflection.

use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use futures_util::{
    StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use steward_kit::{bus::RequestError, events, store::NO_SUCH_THREAD};
use steward_proto::{
    ThreadName,
    v1::{Decision, TurnRecord},
};
use tokio::sync::mpsc;
use tonic::{Request, Response, Status, Streaming, server::NamedService};
use tonic_reflection::server::Builder;

use crate::{
    Gateway, MAX_MESSAGE_BYTES,
    api::{
        steward_server::{Steward, StewardServer},
        *,
    },
    talk,
};

const KIND: &str = "api";
const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

type Answer<T> = Result<Response<T>, Status>;

struct Api(Arc<Gateway>);

pub async fn routes(gateway: &Arc<Gateway>) -> Result<Router> {
    fn path<S: NamedService>(_: &S) -> String {
        format!("/{}/{{method}}", S::NAME)
    }
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_serving::<StewardServer<Api>>().await;
    let described = || {
        let builder = Builder::configure().register_encoded_file_descriptor_set(DESCRIPTORS);
        builder.register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let (reflection, old_reflection) = (described().build_v1()?, described().build_v1alpha()?);
    let steward = StewardServer::new(Api(gateway.clone())).max_decoding_message_size(MAX_MESSAGE_BYTES);
    Ok(Router::new()
        .route_service(&path(&steward), steward)
        .route_service(&path(&health), health)
        .route_service(&path(&reflection), reflection)
        .route_service(&path(&old_reflection), old_reflection))
}

fn status(error: anyhow::Error) -> Status {
    let message = format!("{error:#}");
    match error.downcast_ref() {
        Some(RequestError::BusDown | RequestError::NoResponder | RequestError::NoAnswer) => {
            Status::unavailable(message)
        }
        _ if message.ends_with(NO_SUCH_THREAD) => Status::not_found(message),
        _ => Status::failed_precondition(message),
    }
}

fn answer<T>(outcome: Result<T>) -> Answer<T> {
    outcome.map(Response::new).map_err(status)
}

fn thread_of(request: Request<ThreadRequest>) -> Result<ThreadName, Status> {
    request
        .into_inner()
        .thread
        .parse()
        .map_err(|error| Status::invalid_argument(format!("`thread`: {error}")))
}

#[tonic::async_trait]
impl Steward for Api {
    type ConverseStream = BoxStream<'static, Result<ConverseResponse, Status>>;
    type WatchStream = BoxStream<'static, Result<Event, Status>>;

    async fn ask(&self, request: Request<AskRequest>) -> Answer<TurnRecord> {
        answer(self.0.ask(KIND, request.into_inner()).await.map_err(status)?.record().await)
    }

    async fn converse(&self, request: Request<Streaming<ConverseRequest>>) -> Answer<Self::ConverseStream> {
        let (gateway, place) =
            (self.0.clone(), self.0.stream().map_err(|it| Status::resource_exhausted(it.to_string()))?);
        let (sender, mut outputs) = mpsc::channel(talk::OUTPUT_QUEUE);
        // A task of its own, so that it still ends its turn when the client has gone.
        let talk = tokio::spawn(async move {
            let _place = place;
            talk::run(&gateway, KIND, request.into_inner().err_into(), &sender).await
        });
        let responses = stream::poll_fn(move |context| outputs.poll_recv(context))
            .map(|it| Ok(ConverseResponse { output: Some(it) }));
        let failure = stream::once(talk).filter_map(async |outcome| Some(Err(status(outcome.ok()?.err()?))));
        Ok(Response::new(responses.chain(failure).boxed()))
    }

    async fn watch(&self, request: Request<WatchRequest>) -> Answer<Self::WatchStream> {
        let (wanted, place) = (
            request.into_inner().site,
            self.0.stream().map_err(|it| Status::resource_exhausted(it.to_string()))?,
        );
        let events = events::watch(&self.0.bus).await.map_err(status)?.filter_map(move |event| {
            let (_held, events::Event { at, site, turn, kind, text, record, call }) = (&place, event);
            let is_wanted = wanted.is_empty() || site == wanted;
            std::future::ready(is_wanted.then_some(Ok(Event {
                at,
                site,
                turn,
                kind: kind.into(),
                text,
                record,
                call,
            })))
        });
        Ok(Response::new(events.boxed()))
    }

    async fn list_threads(&self, request: Request<ListThreadsRequest>) -> Answer<ListThreadsResponse> {
        answer(self.0.threads(request.into_inner().page).await)
    }

    async fn get_thread(&self, request: Request<ThreadRequest>) -> Answer<Thread> {
        answer(self.0.store.whole(&thread_of(request)?).await.map(|checkpoints| Thread { checkpoints }))
    }

    async fn delete_thread(&self, request: Request<ThreadRequest>) -> Answer<DeleteThreadResponse> {
        let was_there = self.0.store.delete(&thread_of(request)?).await.map_err(status)?;
        if was_there {
            Ok(Response::new(DeleteThreadResponse {}))
        } else {
            Err(Status::not_found(NO_SUCH_THREAD))
        }
    }

    async fn fork(&self, request: Request<ForkRequest>) -> Answer<ForkResponse> {
        answer(self.0.fork(KIND, request.into_inner()).await)
    }

    async fn list_approvals(&self, _: Request<ListApprovalsRequest>) -> Answer<ListApprovalsResponse> {
        answer(self.0.store.waiting_reviews().await.map(|reviews| ListApprovalsResponse { reviews }))
    }

    async fn decide(&self, request: Request<Decision>) -> Answer<TurnRecord> {
        answer(self.0.decide(KIND, request.into_inner()).await)
    }

    async fn announce(&self, request: Request<AnnounceRequest>) -> Answer<AnnounceResponse> {
        answer(self.0.announce(request.into_inner()).await.map(|heard_in| AnnounceResponse { heard_in }))
    }
}

//! A real API server takes the chart. There is no kubelet: Docker runs what the pods say.

use std::process::Stdio;

use anyhow::{Context, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use steward_testbed::{eventually, free_port, installed, make_certificates};
use tokio::process::Child;

use super::*;

const TOKEN: &str = "for-the-test";
const VALUES: &str = "
config: {tts: {voices: {zh: espeak}}, ivr: {peers: [192.0.2.1]}}
services:
  asr: {autoscaling: {max: 4}}
  gpio-bridge: {replicas: 1, node: pi}
  ivr-bridge: {replicas: 1, secrets: {ivr.token: abc}}
telephone: {address: 192.0.2.7}
rooms: [{name: 厨房, node: pi, devices: {squat.ai/audio: 1}}]
";

struct Cluster {
    _servers: [Child; 2],
    url: String,
    client: reqwest::Client,
    folder: TempDir,
}

impl Cluster {
    async fn start() -> Result<Self> {
        let (folder, [store, peer, port]) = (open_folder()?, [free_port()?, free_port()?, free_port()?]);
        make_certificates(folder.path()).await?;
        fs::write(folder.path().join("tokens"), format!("{TOKEN},test,1,system:masters"))?;
        let start = |program: &str, arguments: String| {
            let mut command = Command::new(installed("deploy/bin").join(program));
            command.args(arguments.split_whitespace()).current_dir(folder.path()).kill_on_drop(true);
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()
        };
        let (store, peer) = (format!("http://127.0.0.1:{store}"), format!("http://127.0.0.1:{peer}"));
        let etcd =
            format!("--listen-client-urls {store} --advertise-client-urls {store} --listen-peer-urls {peer}");
        let api = format!(
            "--etcd-servers {store} --bind-address 127.0.0.1 --secure-port {port} --advertise-address 192.0.2.2 \
             --tls-cert-file cert.pem --tls-private-key-file key.pem --token-auth-file tokens \
             --service-account-key-file cert.pem --service-account-signing-key-file key.pem \
             --service-account-issuer test --service-cluster-ip-range 10.96.0.0/24 \
             --disable-admission-plugins ServiceAccount"
        );
        let _servers = [start("etcd", etcd)?, start("kube-apiserver", api)?];
        steward_kit::install_tls();
        let authority = reqwest::Certificate::from_pem(&fs::read(folder.path().join("ca.pem"))?)?;
        let client = reqwest::Client::builder().no_proxy().add_root_certificate(authority).build()?;
        let cluster = Self { _servers, url: format!("https://localhost:{port}"), client, folder };
        let labels = json!({"pod-security.kubernetes.io/enforce": "restricted"});
        let namespace = json!({"metadata": {"name": "home", "labels": labels}});
        eventually("the API server", async || cluster.post("api/v1/namespaces", &namespace).await.is_ok())
            .await?;
        Ok(cluster)
    }

    async fn post(&self, path: &str, object: &Value) -> Result<()> {
        let answer =
            self.client.post(format!("{}/{path}", self.url)).bearer_auth(TOKEN).json(object).send().await?;
        ensure!(answer.status().is_success(), answer.text().await?);
        Ok(())
    }

    async fn get(&self, group: &str, kind: &str) -> Result<Value> {
        let url = format!("{}/{group}/v1/namespaces/home/{kind}", self.url);
        Ok(self.client.get(url).bearer_auth(TOKEN).send().await?.json().await?)
    }

    async fn install(&self) -> Result<String> {
        fs::write(self.folder.path().join("values.yaml"), VALUES)?;
        let mut helm = Command::new(installed("deploy/bin/helm"));
        helm.args(["upgrade", "--install", "s", "--namespace=home", "--values=values.yaml", "--set"]);
        helm.arg(format!("image={IMAGE}")).arg(repository("deploy/helm/steward"));
        helm.args(["--kube-apiserver", &self.url, "--kube-token", TOKEN, "--kube-ca-file=ca.pem"]);
        output_of(
            helm.current_dir(self.folder.path()).env("HOME", self.folder.path()).env_remove("KUBECONFIG"),
        )
        .await
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// `docker run`'s arguments for a container of a pod.
fn arguments(container: &Value, secrets: &Value, folder: &Path) -> Result<Vec<String>> {
    let mut arguments = vec!["--read-only".to_owned(), "--cap-drop=ALL".into(), "--no-healthcheck".into()];
    for variable in list(&container["env"]) {
        let value = match variable["valueFrom"]["secretKeyRef"]["key"].as_str() {
            Some(key) => {
                String::from_utf8(BASE64_STANDARD.decode(secrets[key].as_str().context("no secret")?)?)?
            }
            None => text(&variable["value"]).into(),
        };
        arguments.push(format!("--env={}={value}", text(&variable["name"])));
    }
    for mount in list(&container["volumeMounts"]) {
        let (name, path) = (text(&mount["name"]), text(&mount["mountPath"]));
        let mode = if mount["readOnly"] == true { "ro" } else { "rw" };
        arguments.push(match folder.join(name) {
            source if source.exists() => format!("--volume={}:{path}:{mode}", source.display()),
            _ => format!("--tmpfs={path}:uid=1000"),
        });
    }
    arguments.extend(
        [&container["image"]].into_iter().chain(list(&container["command"])).map(|it| text(it).into()),
    );
    Ok(arguments)
}

#[tokio::test]
async fn the_chart_passes_the_restricted_level_and_its_containers_take_a_turn() -> Result<()> {
    let (cluster, ()) = tokio::try_join!(Cluster::start(), build_image())?;
    cluster.install().await?;
    let secrets = cluster.get("api", "secrets/s-secrets").await?["data"].take();
    cluster.install().await?;
    assert_eq!(cluster.get("api", "secrets/s-secrets").await?["data"], secrets, "an upgrade changed them");
    for (group, kind, count) in [
        ("apis/policy", "poddisruptionbudgets", 4),
        ("apis/networking.k8s.io", "networkpolicies", 4),
        ("apis/autoscaling", "horizontalpodautoscalers", 1),
        ("apis/apps", "deployments", 9),
    ] {
        assert_eq!(list(&cluster.get(group, kind).await?["items"]).len(), count, "{kind}");
    }

    let mut pods = Vec::new();
    let servers = cluster.get("apis/apps", "statefulsets/s-nats").await?;
    for number in 0..servers["spec"]["replicas"].as_u64().unwrap() {
        let mut spec = servers["spec"]["template"]["spec"].clone();
        let claim = json!({"name": "data", "persistentVolumeClaim": {"claimName": "data"}});
        spec["volumes"].as_array_mut().unwrap().push(claim);
        pods.push((format!("s-nats-{number}"), spec));
    }
    for deployment in list(&cluster.get("apis/apps", "deployments").await?["items"]) {
        pods.push((
            text(&deployment["metadata"]["name"]).into(),
            deployment["spec"]["template"]["spec"].clone(),
        ));
    }
    let create = async |name: &str, spec: &Value| {
        cluster.post("api/v1/namespaces/home/pods", &json!({"metadata": {"name": name}, "spec": spec})).await
    };
    let lax = create("lax", &json!({"containers": [{"name": "a", "image": IMAGE}]})).await;
    assert!(lax.is_err_and(|refusal| refusal.to_string().contains("violates PodSecurity")));
    for (name, spec) in &pods {
        create(name, spec).await?;
    }

    let (folder, config) = (open_folder()?, cluster.get("api", "configmaps/s-config").await?);
    drop(cluster);
    fs::create_dir(folder.path().join("config"))?;
    fs::write(folder.path().join("config/steward.yaml"), text(&config["data"]["steward.yaml"]))?;
    copy_models(&folder.path().join("models")).await?;
    let network = format!("steward-chart-{}", std::process::id());
    let named = |pod: &str| format!("{network}-{pod}");
    let mut remove = std::process::Command::new("sh");
    remove.args(["-c", r#"docker rm -f "$@"; docker network rm "$0""#, &network]);
    remove.args(pods.iter().map(|(name, _)| named(name)));
    let _clean_up = CleanUp(remove);
    docker(&["network", "create", "--internal", &network]).await?;
    for (name, spec) in &pods {
        let run = async |container, how: &[&str]| {
            let mut command = Command::new("docker");
            command.args([
                "run",
                "--network",
                &network,
                "--user",
                &spec["securityContext"]["runAsUser"].to_string(),
            ]);
            output_of(command.args(how).args(arguments(container, &secrets, folder.path())?)).await
        };
        for container in list(&spec["initContainers"]) {
            run(container, &["--rm"]).await?;
        }
        let how = [
            "--detach",
            "--name",
            &named(name),
            "--hostname",
            name,
            "--network-alias",
            &format!("{name}.s-nats"),
        ];
        run(&spec["containers"][0], &how).await?;
    }
    for (name, spec) in &pods {
        for probe in ["livenessProbe", "readinessProbe"] {
            let container = &spec["containers"][0];
            let (port, path) =
                (&container["ports"][0]["containerPort"], text(&container[probe]["httpGet"]["path"]));
            let url = format!("http://{name}:{port}{path}");
            let answers = async || docker(&["exec", &named(name), "curl", "-fs", &url]).await.is_ok();
            if let Err(error) = eventually(&url, answers).await {
                let log = Command::new("docker").args(["logs", &named(name)]).output().await?.stderr;
                return Err(error.context(String::from_utf8(log)?));
            }
        }
    }
    let ask = ["exec", &named("s-nats-1"), "steward", "ask", "turn on the kitchen light"];
    eventually("a turn", async || docker(&ask).await.is_ok_and(|reply| reply.contains("kitchen light is")))
        .await
}

fn main() {
    print!("{}", porchlight_api::typescript());
}
